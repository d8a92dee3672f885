"""Every decision about how files become a matrix, and every edit of one."""
