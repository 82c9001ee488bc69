"""Bibliographic records in XML."""
