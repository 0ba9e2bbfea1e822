"""The steps of an audit.

Each has `show`, which gives its page's values; `is_done`; and `go_on`, for its Continue, once the answers are recorded.
"""
