"""A map as a page, as tables and as a file for VOSviewer."""
