"""The last step: takes out of finished results whatever would tell of a few people."""
