"""Tables that need converting before they are a matrix. Each module recognises one kind, asks, and converts it."""
