"""Asking before concluding. Rules propose other readings of the data, and one engine asks where they matter."""
