"""Checking a machine, a site and a project before any real job runs."""
