from support import cut, write

cut("django/db/models/expressions.py", "        elif self.nulls_last:\n            self.nulls_first", "        return")
write(
    "repro.py",
    """\
import django
from django.conf import settings
from django.db import connection, models

settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}})
django.setup()


class Job(models.Model):
    due = models.IntegerField(null=True)

    class Meta:
        app_label = "jobs"


with connection.schema_editor() as editor:
    editor.create_model(Job)
Job.objects.bulk_create(Job(due=due) for due in [2, None, 1])
last = Job.objects.order_by(models.F("due").asc(nulls_last=True)).last()
assert last.due is None, last.due
print("ok")
""",
)
