"""What holds a lesson together: its settings, its chapters and its markup."""
