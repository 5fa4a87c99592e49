from renamed import FILES, renamed
from support import write

for path in FILES:
    write(path, renamed(path))
