from support import write

write(
    "smoke.py",
    """\
import django
from django.conf import settings

settings.configure(INSTALLED_APPS=["django.contrib." + app for app in ["admin", "auth", "contenttypes"]])
django.setup()
print("ok")
""",
)
