"""Course sites: the names in their exports, their sheets, and who is who.

Each site has one file, and one row in `registry.py`. No code outside this package names a site.
"""
