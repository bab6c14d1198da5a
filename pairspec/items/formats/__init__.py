"""Reading and writing items and answers in each file format."""
