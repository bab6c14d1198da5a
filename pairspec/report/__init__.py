"""One report model, rendered as terminal text, Markdown, JSON and HTML."""
