"""Where each gap arises."""
