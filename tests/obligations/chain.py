"""A shop whose requirements lead, through its schema and API, to its code and tests."""

from tests.obligations.support import entry, side

REQUIREMENTS = side("markdown", symbol="h2")
API = {"type": "swagger", "file": "api/openapi.yaml"}
SETTINGS = [
    entry("prisma", REQUIREMENTS, name="requirements are stored"),
    entry("typescript", [side("prisma", symbol=["column", "relation"]), API], name="the API is served"),
    entry("python", [REQUIREMENTS, side("prisma")], name="jobs keep the rules"),
    entry(
        side("typescript", files="test/*.ts"),
        [API, side("typescript", files="src/index.ts", symbol="function")],
        name="the API is tested",
    ),
    entry(
        side("python", files="test/*.py"),
        side("python", symbol=["function", "method"]),
        name="jobs are tested",
    ),
]
FILES = {
    "docs/shop.md": """\
        # Shop

        ## Ordering

        A buyer places orders.

        ## Prüfung {#audit}

        Every buyer is checked.

        ## Gift cards

        A buyer may pay with one.
        """,
    "db/shop.prisma": """\
        /// @evidenceExclude docs/shop.md#gift-cards The payment provider stores them.

        /// @evidence docs/shop.md#ordering One row for each order.
        model Order {
          total Int
          buyer Buyer
        }

        model Buyer {
          /// @evidence docs/shop.md#audit The result of the check.
          checked Boolean
        }
        """,
    "api/openapi.yaml": """\
        openapi: 3.1.0
        paths:
          /orders:
            post: {summary: Place an order}
          /buyers/{id}:
            get: {summary: Read a buyer}
        """,
    "src/index.ts": """\
        export * as orders from "./orders.js";
        export { Buyers as Customers } from "./buyers.js";
        """,
    "src/orders.ts": """\
        /**
         * @evidence POST:/orders Serves it.
         * @evidence prisma:Order.total Adds up the lines.
         * @evidence prisma:Order.buyer Takes the buyer from the session.
         */
        export const create = async () => {};
        """,
    "src/buyers.ts": """\
        export class Buyers {
          /**
           * @evidence GET:/buyers/{id} Serves it.
           * @evidence prisma:Buyer.checked Shows the result.
           */
          read() {}
        }
        """,
    "src/jobs/__init__.py": "",
    "src/jobs/nightly.py": '''\
        def ship():
            """
            @evidence docs/shop.md#ordering Sends what was ordered.
            @evidence prisma:Order Reads the open orders.
            @evidenceExclude docs/shop.md#gift-cards No job touches payments.
            """

        class Auditor:
            def run(self):
                """
                @evidence docs/shop.md#audit Checks each new buyer.
                @evidence prisma:Buyer Stores the result.
                """
        ''',
    "test/api.ts": """\
        import type * as api from "../src/index.js";

        /**
         * @evidence POST:/orders Places one.
         * @evidence {@link api.orders.create} Calls it.
         */
        export function test_create() {}

        /**
         * @evidence GET:/buyers/{id} Reads one.
         * @evidence {@link api.Customers.prototype.read} Calls it.
         */
        export function test_read() {}
        """,
    "test/test_jobs.py": '''\
        def test_ship():
            """
            @evidence jobs.nightly.ship Ships one order.
            """

        def test_audit():
            """
            @evidence jobs.nightly.Auditor.run Checks one buyer.
            """
        ''',
}


def write_chain(repo):
    repo.configure(*SETTINGS)
    for name, text in FILES.items():
        repo.write(name, text)
