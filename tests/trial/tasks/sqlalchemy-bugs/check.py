from repro import Customer, Order, shop
from sqlalchemy import select
from sqlalchemy.engine.interfaces import CacheStats
from sqlalchemy.orm import join
from support import changed

assert "repro.py" not in changed()

# Either kind of join may come first, and both are still cached.
for left, right in [(Customer.__table__, Order.__table__), (Customer, Order)]:
    connection = shop().connection()
    for turn, outer in enumerate([True, False, True, False]):
        source = join(left, right, isouter=outer) if left is Customer else left.join(right, isouter=outer)
        result = connection.execute(select(Customer.name).select_from(source))
        assert len(result.all()) == 5 + outer, (left, outer)
        assert (result.context.cache_hit is CacheStats.CACHE_HIT) == (turn > 1), (left, turn)

# A rollback reaches through any depth of released savepoints, and expires only what changed.
session = shop()
ada, bo, cy = (session.get(Customer, key) for key in [1, 2, 3])
outermost = session.begin_nested()
with session.begin_nested():
    ada.credit = 1
    with session.begin_nested():
        bo.name = "Bob"
outermost.rollback()
assert "name" in vars(cy)
assert (ada.credit, bo.name) == (0, "Bo")

for page, expected in [
    (lambda query: query.offset(2), [("Cy", 0)]),
    (lambda query: query.limit(1), [("Ada", 3)]),
    (lambda query: query.offset(1).limit(1), [("Bo", 2)]),
]:
    old_style = page(shop().query(Customer).order_by(Customer.name))
    new_style = shop().scalars(page(select(Customer).order_by(Customer.name))).unique()
    for customers in [old_style, new_style]:
        assert [(customer.name, len(customer.orders)) for customer in customers] == expected

# With nothing to skip, there is still no subquery.
assert str(select(Customer)).count("SELECT") == 1
