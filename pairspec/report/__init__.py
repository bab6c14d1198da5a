"""One report model, rendered as terminal text, Markdown, JSON, JUnit and HTML."""
