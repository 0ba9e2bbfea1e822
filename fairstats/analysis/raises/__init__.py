"""What raises would close the gaps in pay."""
