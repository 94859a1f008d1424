"""The shipped model for posts: asks each its separate questions, and joins the answers."""
