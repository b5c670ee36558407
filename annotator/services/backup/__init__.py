"""Backups: the database and the home in one ZIP archive that fits either kind of database."""
