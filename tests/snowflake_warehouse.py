"""The databases behind the Snowflake stand-in. fakesnow translates each query, and DuckDB runs it.

Added here is what those two lack: names that are case-sensitive, keys that are recorded but not
enforced, the catalog's views and SHOW commands, and the encodings of the SQL API."""

import json
import re
import sqlite3
from collections import defaultdict

import pyarrow
import sqlglot
from fakesnow.instance import FakeSnow
from sqlglot import exp
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

KEY_COLUMNS = "schema_name table_name column_name key_sequence constraint_name"
SHOWN = {
    "VIEWS": "name schema_name text is_secure",
    "PRIMARY KEYS": KEY_COLUMNS,
    "UNIQUE KEYS": KEY_COLUMNS,
    "IMPORTED KEYS": "pk_database_name pk_schema_name pk_table_name pk_column_name fk_schema_name fk_table_name fk_column_name key_sequence fk_name",
}
KEY_NODES = (
    exp.PrimaryKey,
    exp.PrimaryKeyColumnConstraint,
    exp.UniqueColumnConstraint,
    exp.Reference,
)
# DuckDB's types, each with Snowflake's name for it in a result and in the catalog.
TYPES = {
    r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DECIMAL\(.*\)": ("fixed", "NUMBER"),
    "DOUBLE|FLOAT": ("real", "FLOAT"),
    "BOOLEAN": ("boolean", "BOOLEAN"),
    "BLOB": ("binary", "BINARY"),
    "DATE": ("date", "DATE"),
    "TIME": ("time", "TIME"),
    "TIMESTAMP(_.*)?": ("timestamp_ntz", "TIMESTAMP_NTZ"),
    "TIMESTAMP WITH TIME ZONE": ("timestamp_ltz", "TIMESTAMP_LTZ"),
    "JSON": ("variant", "VARIANT"),
    r".*\[\]": ("array", "ARRAY"),
    r"STRUCT\(.*": ("object", "OBJECT"),
    ".*": ("text", "TEXT"),
}
LARGEST_RESULT = 1_000_000
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


class StatementError(Exception):
    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


def type_names(duck_type):
    return next(names for pattern, names in TYPES.items() if re.fullmatch(pattern, duck_type))


def size_of(duck_type):
    """The precision and scale of a number."""
    sized = re.fullmatch(r"DECIMAL\((\d+),(\d+)\)", duck_type)
    if sized:
        return int(sized[1]), int(sized[2])
    return (38, 0) if type_names(duck_type)[0] == "fixed" else (None, None)


def seconds(nanoseconds):
    whole, fraction = divmod(abs(nanoseconds), 10**9)
    return f"{'-' * (nanoseconds < 0)}{whole}.{fraction:09}"


def encode(column, kind):
    """An Arrow column as the API sends it."""
    if kind == "date":
        column, write = column.cast(pyarrow.int32()), str
    elif kind.startswith("time"):
        unit = NANOSECONDS[column.type.unit]
        column, write = column.cast(pyarrow.int64()), lambda count: seconds(count * unit)
    else:
        write = {
            "fixed": lambda number: str(number) if isinstance(number, int) else f"{number:f}",
            "real": lambda number: repr(number).replace("nan", "NaN"),
            "boolean": json.dumps,
            "binary": lambda raw: raw.hex().upper(),
            "variant": lambda text: json.dumps(json.loads(text), indent=2, ensure_ascii=False),
            "text": str,
        }.get(kind, lambda value: json.dumps(value, indent=2, ensure_ascii=False, default=float))
    return [None if value is None else write(value) for value in column.to_pylist()]


def split_script(script):
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield re.sub(r"\A(\s|--.*)*", "", statement)
            statement = ""


def parse(sql):
    try:
        trees = [tree for tree in sqlglot.parse(sql, read="snowflake") if tree]
    except sqlglot.errors.SqlglotError as error:
        raise StatementError("001003", f"SQL compilation error:\n{error}") from error
    if len(trees) != 1:
        raise StatementError(
            "000008",
            f"Actual statement count {len(trees)} did not match the desired statement count 1.",
        )
    return normalize_identifiers(trees[0], dialect="snowflake")


def names_in(nodes):
    return [node.find(exp.Identifier).name for node in nodes]


def key_columns(node):
    if column := node.find_ancestor(exp.ColumnDef):
        return [column.name]
    holder = node.parent if isinstance(node, exp.Reference) else node
    return names_in(holder.expressions or holder.this.expressions)


class Database:
    def __init__(self, snow, name, script):
        self.name = name
        self.duck = snow.duck_conn
        self.translator = snow.connect(name, "PUBLIC").cursor()
        self.schemas = {"PUBLIC"}
        self.shown = defaultdict(list)
        self.comments = {}
        self.dynamic = set()
        self.translations = {}
        with self.cursor("PUBLIC") as cursor:
            for statement in split_script(script):
                if re.match(r"(?i)CREATE\s", statement):
                    self.create(cursor, statement)
                elif statement != ";":
                    cursor.execute(statement)
            self.write_catalog(cursor)

    def cursor(self, schema):
        return self.duck.cursor().execute(f'USE {self.name}."{schema}"')

    def to_duckdb(self, tree):
        for call in list(tree.find_all(exp.ToChar)):
            # sqlglot drops the format unless it can see that the value is a time.
            pattern = call.args.get("format")
            if pattern and re.search(r"(?i)YY|MM|MON|DD|HH", pattern.name):
                text = f"TO_CHAR(CAST({call.this.sql('snowflake')} AS TIMESTAMP), {pattern.sql()})"
                call.replace(sqlglot.parse_one(text, read="snowflake"))
        for cast in tree.find_all(exp.TryCast):
            cast.meta["is_written"] = True
        # The cursor's own execute would read every row, and could not be interrupted.
        tree = self.translator._transform(tree, None)
        # fakesnow makes a float of whatever is summed, where Snowflake stays exact.
        for cast in list(tree.find_all(exp.TryCast)):
            if isinstance(cast.parent, exp.AggFunc) and not cast.meta.get("is_written"):
                cast.replace(cast.this)
        return tree.sql(dialect="duckdb")

    def create(self, cursor, statement):
        tree = parse(statement)
        table = tree.this.find(exp.Table)
        place = (table.db or "PUBLIC", table.name)
        if tree.kind == "INDEX":
            return
        if tree.kind == "SCHEMA":
            self.schemas.add(table.db)
        elif tree.kind == "VIEW":
            is_secure = bool(tree.find(exp.SecureProperty))
            text = "" if is_secure else statement
            self.shown["VIEWS"].append([place[1], place[0], text, json.dumps(is_secure)])
        if tree.find(exp.DynamicProperty):
            self.dynamic.add(place)
        self.take_comments(tree, place)
        self.take_keys(tree, place)
        tree.set("properties", None)
        cursor.execute(self.to_duckdb(tree))

    def take_comments(self, tree, place):
        if comment := tree.find(exp.SchemaCommentProperty):
            self.comments[place] = comment.name
        for comment in list(tree.find_all(exp.CommentColumnConstraint)):
            self.comments[*place, comment.find_ancestor(exp.ColumnDef).name] = comment.name
            comment.parent.pop()

    def take_keys(self, tree, place):
        for number, node in enumerate(list(tree.find_all(*KEY_NODES))):
            name, columns = f"SYS_CONSTRAINT_{number}", key_columns(node)
            # Last column first, since the order of these rows is not promised.
            for at, column in reversed(list(enumerate(columns, 1))):
                if isinstance(node, exp.Reference):
                    target = node.find(exp.Table)
                    wanted = names_in(node.this.expressions) or self.primary_key(target.name)
                    parent = [self.name, target.db or "PUBLIC", target.name, wanted[at - 1]]
                    self.shown["IMPORTED KEYS"].append([*parent, *place, column, str(at), name])
                else:
                    kind = "UNIQUE" if isinstance(node, exp.UniqueColumnConstraint) else "PRIMARY"
                    self.shown[f"{kind} KEYS"].append([*place, column, str(at), name])
            (
                node.find_ancestor(exp.ColumnConstraint, exp.Constraint)
                or node.find_ancestor(exp.ForeignKey)
                or node
            ).pop()

    def primary_key(self, table):
        return [row[2] for row in reversed(self.shown["PRIMARY KEYS"]) if row[1] == table]

    def write_catalog(self, cursor):
        own = f"database_name = '{self.name}' AND NOT starts_with(schema_name, '_fs')"
        tables = [
            {
                "TABLE_SCHEMA": schema,
                "TABLE_NAME": name,
                "TABLE_TYPE": kind,
                "IS_DYNAMIC": "YES" if (schema, name) in self.dynamic else "NO",
                "ROW_COUNT": rows,
                "COMMENT": self.comments.get((schema, name)),
            }
            for schema, name, kind, rows in cursor.execute(
                f"SELECT schema_name, table_name, 'BASE TABLE', estimated_size FROM duckdb_tables WHERE {own} "
                f"UNION ALL SELECT schema_name, view_name, 'VIEW', NULL FROM duckdb_views WHERE {own}"
            ).fetchall()
        ]
        columns = [
            {
                "TABLE_SCHEMA": schema,
                "TABLE_NAME": table,
                "COLUMN_NAME": name,
                "ORDINAL_POSITION": position,
                "DATA_TYPE": type_names(duck_type)[1],
                "NUMERIC_PRECISION": size_of(duck_type)[0],
                "NUMERIC_SCALE": size_of(duck_type)[1],
                "IS_NULLABLE": "YES" if nullable else "NO",
                "COMMENT": self.comments.get((schema, table, name)),
            }
            for schema, table, name, position, duck_type, nullable in cursor.execute(
                f"SELECT schema_name, table_name, column_name, column_index, data_type, is_nullable FROM duckdb_columns WHERE {own}"
            ).fetchall()
        ]
        self.names = {row[key] for row in columns for key in ("TABLE_NAME", "COLUMN_NAME")}
        cursor.execute("CREATE SCHEMA _CATALOG")
        for name, rows in (("TABLES", tables), ("COLUMNS", columns)):
            cursor.from_arrow(pyarrow.Table.from_pylist(rows)).create(f"_CATALOG.{name}")

    def check_case(self, tree):
        """DuckDB would take a name in any case."""
        used = [node.this for node in tree.find_all(exp.Column, exp.Table)]
        used = [node for node in used if isinstance(node, exp.Identifier)]
        aliases = tree.find_all(exp.Alias, exp.TableAlias)
        given = [
            [node.args.get("alias") or node.this, *(node.args.get("columns") or [])]
            for node in aliases
        ]
        known = self.names | {name.name for names in given for name in names if name}
        folded = {name.upper() for name in known}
        for node in used:
            if node.name not in known and node.name.upper() in folded:
                raise StatementError(
                    "000904", f"SQL compilation error:\ninvalid identifier '{node.sql()}'"
                )

    def translate(self, sql, session):
        """`session` gives the value of each function that reads the session."""
        key = (sql, *session.values())
        if key in self.translations:
            return self.translations[key]
        tree = parse(sql)
        if not isinstance(tree, exp.Query):
            raise StatementError(
                "003001", "SQL access control error:\nInsufficient privileges to operate on table"
            )
        catalogs = [table for table in tree.find_all(exp.Table) if table.db == "INFORMATION_SCHEMA"]
        for table in catalogs:
            table.set("db", exp.to_identifier("_CATALOG"))
        if not catalogs:
            self.check_case(tree)
        for call in list(tree.find_all(exp.Func)):
            name = call.name if isinstance(call, exp.Anonymous) else call.sql_name()
            if name.upper() in session:
                call.replace(exp.convert(session[name.upper()]))
        return self.translations.setdefault(key, self.to_duckdb(tree))

    def rows(self, sql):
        """As Python's values, without the API."""
        with self.cursor("PUBLIC") as cursor:
            return cursor.execute(self.translate(sql, {})).fetchall()

    def run(self, cursor, sql, session, most_rows):
        """The result's rowType and rows."""
        if shown := re.fullmatch(r"SHOW (.*) IN DATABASE", sql):
            names = ["created_on", *SHOWN[shown[1]].split()]
            rows = [[None, *row] for row in self.shown[shown[1]]]
            return [{"name": name, "type": "text"} for name in names], rows
        cursor.execute(self.translate(sql, session))
        row_type = [
            {"name": name, "type": type_names(str(kind))[0], "scale": size_of(str(kind))[1]}
            for name, kind, *_ in cursor.description
        ]
        rows = []
        for batch in cursor.to_arrow_reader(2048):
            columns = zip(batch.columns, row_type, strict=True)
            rows += zip(*(encode(column, about["type"]) for column, about in columns), strict=True)
            if most_rows and len(rows) >= most_rows:
                return row_type, rows[:most_rows]
            if len(rows) > LARGEST_RESULT:
                raise StatementError("000603", "The result is too large for the stand-in.")
        return row_type, rows


class Warehouse:
    def __init__(self):
        self.snow = FakeSnow()
        self.snow.duck_conn.execute(
            "SET GLOBAL threads = 1; SET GLOBAL autoinstall_known_extensions = false"
        )
        self.databases = {}

    def create(self, script):
        name = f"DB{len(self.databases)}"
        self.databases[name] = Database(self.snow, name, script)
        return name
