"""Items and answers as files hold them."""
