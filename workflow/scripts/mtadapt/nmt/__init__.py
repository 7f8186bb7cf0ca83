"""The name under which users import the hybrid architecture."""
