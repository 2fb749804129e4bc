"""The book's assignments, and the commands that hand them out and grade them."""
