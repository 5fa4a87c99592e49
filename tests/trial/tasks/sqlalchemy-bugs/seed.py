from pathlib import Path

from planted import BUGS
from support import replace, write

# A checkout has no compiled extensions, and falls back to their Python twins.
for built in [*Path("sqlalchemy").rglob("*.so"), *Path("sqlalchemy").rglob("*.pyd")]:
    built.unlink()
for path, right, wrong in BUGS:
    replace(path, right, wrong)
write(
    "repro.py",
    """\
import sys

from sqlalchemy import ForeignKey, create_engine, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship


class Base(DeclarativeBase):
    pass


class Customer(Base):
    __tablename__ = "customers"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    credit: Mapped[int] = mapped_column(default=0)
    orders: Mapped[list["Order"]] = relationship(lazy="joined", order_by="Order.id")


class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int] = mapped_column(primary_key=True)
    customer_id: Mapped[int] = mapped_column(ForeignKey("customers.id"))


def shop():
    engine = create_engine("sqlite://")
    Base.metadata.create_all(engine)
    with Session(engine) as session, session.begin():
        for name, orders in [("Ada", 3), ("Bo", 2), ("Cy", 0)]:
            session.add(Customer(name=name, orders=[Order() for _ in range(orders)]))
    return Session(engine)


def mailing_list(session):
    def names(source):
        return session.scalars(select(Customer.name).select_from(source).distinct().order_by(Customer.name)).all()

    customers, orders = Customer.__table__, Order.__table__
    names(customers.join(orders))
    return names(customers.outerjoin(orders))


def credit_after_import(session):
    customers = [session.get(Customer, 1), session.get(Customer, 2)]
    try:
        with session.begin_nested():
            for customer, credit in zip(customers, ["50", "fifty"]):
                with session.begin_nested():
                    customer.credit += int(credit)
    except ValueError:
        pass
    return customers[0].credit


def the_rest(session):
    rest = session.scalars(select(Customer).order_by(Customer.name).offset(1)).unique()
    return [(customer.name, len(customer.orders)) for customer in rest]


if __name__ == "__main__":
    reports = [(mailing_list, ["Ada", "Bo", "Cy"]), (credit_after_import, 0), (the_rest, [("Bo", 2), ("Cy", 0)])]
    results = [(report.__name__, report(shop()), expected) for report, expected in reports]
    faults = [f"{name}: {actual}, expected {expected}" for name, actual, expected in results if actual != expected]
    sys.exit("\\n".join(faults) or 0)
""",
)
