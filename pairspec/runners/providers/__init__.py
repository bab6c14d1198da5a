"""One module for each wire format. A provider builds a request and reads a reply."""
