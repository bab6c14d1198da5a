"""The report's charts. Each module lays one kind out, and the template of the same name writes it as inline SVG."""
