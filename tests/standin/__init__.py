"""A loopback server that speaks each vendor's wire format. Its answers are scripted: they are no model's results."""
