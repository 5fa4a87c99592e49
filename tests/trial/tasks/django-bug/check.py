from django.db.models import F
from repro import Job
from support import changed

for way in [F("due").asc, F("due").desc]:
    for nulls in [{}, {"nulls_first": True}, {"nulls_last": True}]:
        rows = Job.objects.order_by(way(**nulls)).values_list("due", flat=True)
        assert list(rows.reverse()) == list(rows)[::-1], (way, nulls)
        assert list(rows.reverse().reverse()) == list(rows), (way, nulls)
assert changed() == {"django/db/models/expressions.py"}, changed()
