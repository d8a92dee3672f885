"""Downloads the build's inputs, and runs Node."""
