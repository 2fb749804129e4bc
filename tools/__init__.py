"""Commands for working on the book. Each has a make target."""
