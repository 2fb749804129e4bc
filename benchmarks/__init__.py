"""Every speed figure in the book, from one command: `make bench`."""
