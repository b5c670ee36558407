from django.db import models


class Stamp(models.Model):
    """Changes whenever a row of one block of reports does. Triggers write it: see `storage.stamps`."""

    pk = models.CompositePrimaryKey("source", "owner", "block", "writer")
    # The watched table's name.
    source = models.CharField(max_length=40)
    # The id of the rows' project or round.
    owner = models.BigIntegerField()
    block = models.BigIntegerField()
    # On PostgreSQL each connection has a row of its own, so that no writer waits for another.
    writer = models.IntegerField()
    # Random: after a rollback or a restore, a counter would come back with other rows.
    token = models.BigIntegerField()
