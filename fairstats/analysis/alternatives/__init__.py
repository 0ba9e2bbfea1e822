"""Other ways to decide about the same people, set beside the present one."""
