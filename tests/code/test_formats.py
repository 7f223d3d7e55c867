"""Names in manifests, settings and infrastructure, as people write those files."""

import pytest

from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown, dotted
from sphinx_evidence.code.spelling import shown
from tests.code.test_values import found
from tests.site import claim
from tests.sources.changes import verdict

DOCKERFILE = """\
# syntax=docker/dockerfile:1
ARG NODE=22
ARG TOKEN
FROM --platform=$BUILDPLATFORM node:${NODE}-slim AS Base
ENV HOME=/srv \\

    # the port
    PORT=8080 GREETING="a b"
WORKDIR ${HOME}
user app
EXPOSE $PORT
CMD ["serve", "--all"]

FROM golang:1.26 AS build
USER root

FROM base
ARG TOKEN
ENV PORT=9090 OLD=$PORT KEY=$TOKEN MODE=${TOKEN:-safe} PATH=/bin:$PATH RAW='$HOME'
ENV NAME my app
WORKDIR web
RUN <<EOF
USER root
EOF
EXPOSE 53/udp 443/tcp
ENTRYPOINT ["run"]
"""
TERRAFORM = """\
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 5.0" }
  }
}
locals {
  days = 2 * (3 + 4)
}
locals {
  name = "db ${local.days} \\"x\\" $${y}"
  loop = local.loop
}
resource "aws_db" "main" {
  # days = 1
  days = local.days
  size = var.size
  zone = aws_zone.a.id
  tags = { "team.name" = "core", n = -1.5 }
  rule { port = 80 }
  rule {
    name = "tls"
    port = 443
  }
  text = <<-EOT
    one
  EOT
  sum  = 1 + 2 * 3 - 4 - 1
}
variable "size" { default = 20 }
"""
POM = """\
<?xml version="1.0" encoding="ISO-8859-1"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <properties><pg.version>42.7.3</pg.version></properties>
  <dependencies>
    <!-- <dependency><artifactId>h2</artifactId></dependency> -->
    <dependency>
      <artifactId>postgresql</artifactId>
      <version>${pg.version}</version>
    </dependency>
  </dependencies>
  <wait unit="s"> 30 </wait>
  <name><![CDATA[a & b]]> &amp; c</name>
  <url>${env.URL}</url>
</project>
"""
MANIFESTS = """\
kind: Service
metadata: {name: web}
spec: {port: 80}
---
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  env:
    - {name: A, value: x}
    - {name: B, value: y}
    - {name: B, value: z}
---
"""
GO_MOD = (
    'module a.org/m // m\ngo 1.26.1\nrequire a.org/x v1.0.0\nrequire (\n\t"a.org/y" v2.1.0 // indirect\n)\n'
)
REQUIREMENTS = (
    "-e git+https://a.org/x.git#egg=My_Tool\n\nruamel.yaml==0.18.6 \\\n  --hash=sha256:ab\n# rich\n"
)


def definition(root, file, text, name):
    code = Codebase(root, lambda path: text if path == root / file else None)
    return code.find(root / file, parse_address(f"/{file}#{name}").name)


def cases(file, text, *rows):
    return [pytest.param(file, text, *row, id=f"{file}#{row[0]}") for row in rows]


@pytest.mark.parametrize(
    ("file", "text", "name", "value", "line"),
    [
        *cases(
            "Dockerfile",
            DOCKERFILE,
            ("FROM", '"node:22-slim"', 4),
            ("build.FROM", '"golang:1.26"', 14),
            ("USER", '"app"', 10),
            ("ENV.PORT", '"9090"', 19),
            ("base.ENV.PORT", '"8080"', 5),
            ("ENV.OLD", '"8080"', 19),
            ("ENV.GREETING", '"a b"', 5),
            ("ENV.MODE", '"safe"', 19),
            ("ENV.RAW", '"$HOME"', 19),
            ("ENV.NAME", '"my app"', 20),
            ("ARG.NODE", '"22"', 2),
            ("WORKDIR", '"/srv/web"', 21),
            ("EXPOSE", '[8080, "53/udp", 443]', 25),
            ("base.EXPOSE", "8080", 11),
            ("base.CMD", '["serve", "--all"]', 12),
        ),
        *cases(
            "main.tf",
            TERRAFORM,
            ("terraform.required_providers.aws.version", '"~> 5.0"', 3),
            ("resource.aws_db.main.days", "14", 15),
            ("locals.name", '"db 14 \\"x\\" ${y}"', 10),
            ('resource.aws_db.main.tags."team.name"', '"core"', 18),
            ("resource.aws_db.main.tags.n", "-1.5", 18),
            ("resource.aws_db.main.rule.0.port", "80", 19),
            ("resource.aws_db.main.rule.tls.port", "443", 22),
            ("resource.aws_db.main.text", '"one\\n"', 24),
            ("resource.aws_db.main.sum", "2", 27),
            ("variable.size.default", "20", 29),
        ),
        *cases(
            "pom.xml",
            POM,
            ("project.properties.pg.version", '"42.7.3"', 3),
            ("project.dependencies.dependency.postgresql.version", '"42.7.3"', 8),
            ("project.wait", '"30"', 11),
            ("project.wait.unit", '"s"', 11),
            ("project.name", '"a & b & c"', 12),
        ),
        *cases(
            "k8s.yaml",
            MANIFESTS,
            ("spec.replicas", "3", 8),
            ("1.spec.replicas", "3", 8),
            ("Service.web.spec.port", "80", 3),
            ("Deployment.web.spec.env.A.value", '"x"', 10),
            ("Deployment.web.spec.env.2.value", '"z"', 12),
        ),
        *cases("one.yaml", "kind: Job\nmetadata: {name: a}\nn: 1", ("Job.a.n", "1", 3)),
        *cases("go.mod", GO_MOD, ("go", '"1.26.1"', 2), ('require."a.org/y"', '"v2.1.0"', 5)),
        *cases(
            "requirements/base.txt", REQUIREMENTS, ("Ruamel.YAML", '"==0.18.6"', 3), ("my-tool", '"*"', 1)
        ),
        *cases(
            "pyproject.toml",
            '[project]\ndependencies = [\n  "rich-click",\n  "Rich[a] <14, >=13",\n]\n'
            "[dependency-groups]\ndev = [{include-group = 'a'}, 'pytest>=8']",
            ("project.dependencies.rich", '">=13,<14"', 4),
            ("project.dependencies.0", '"rich-click"', 2),
            ("dependency-groups.dev.pytest", '">=8"', 7),
        ),
        *cases(
            "setup.cfg",
            '[options]\ninstall_requires =\n  six  # old\n  tomli>=1 ; python_version < "3.11"\n'
            "[a]\nport = 80 ; password=x\ndsn = host=a ; port=5\ncolour = #fff\nrun =\n  go = a:main",
            ("options.install_requires", '"six\\ntomli>=1 ; python_version < \\"3.11\\""', 2),
            ("options.install_requires.tomli", '">=1"', 4),
            ("a.port", '"80"', 6),
            ("a.dsn", '"host=a ; port=5"', 7),
            ("a.colour", '"#fff"', 8),
            ("a.run.go", '"a:main"', 9),
        ),
        *cases("a.conf", 'a = "b ; c" ; d', ("a", r'"\"b ; c\""', 1)),
        *cases("a.service", "[Service]\nUser=app", ("Service.User", '"app"', 2)),
        *cases(
            ".env.example",
            "# a\n\nexport A=1 # one\nB='${X:-2}'\nC=${X:-3}\nD=\"x\ny\"\nE=5",
            ("A", '"1"', 3),
            ("B", '"${X:-2}"', 4),
            ("C", '"3"', 5),
            ("E", '"5"', 8),
        ),
        *cases(
            "a.properties",
            "! a\nlist: a,\\\n  b\npool.size 20 \nport=${PORT:8080}\nname=caf\\u00e9",
            ("list", '"a,b"', 2),
            ("pool.size", '"20"', 4),
            ("port", '"8080"', 5),
            ("name", '"café"', 6),
        ),
        *cases(
            "a.yaml",
            "a:\t0.50\t# half\n\t\nb: 3e-4\nc: 0o17\nd: !!str 5\ne: 0755\nf: x\ty\ng: pg:${V:-17}\nh: 1_000\n"
            "python-version: [3.9, 3.10]\nrun: echo ${V:-17}\ni: '1e3'\n---\n",
            *(("a", "0.50", 1), ("b", "3e-4", 3), ("c", "15", 4), ("d", '"5"', 5), ("e", '"0755"', 6)),
            *(("f", '"x\\ty"', 7), ("g", '"pg:17"', 8), ("h", "1000", 9), ("i", '"1e3"', 12)),
            ("python-version", '["3.9", "3.10"]', 10),
            ("run", '"echo ${V:-17}"', 11),
        ),
        *cases("a.toml", 'a = {\n  b = "\\e", # c\n}\nd = 07:30', ("d", "07:30:00", 4)),
    ],
)
def test_a_value_and_its_line(tmp_path, file, text, name, value, line):
    named = definition(tmp_path, file, text, name)
    assert (shown(named.value().data, python=False), named.first) == (value, line)


@pytest.mark.parametrize(
    ("file", "text", "name", "cause"),
    [
        *cases(
            "Dockerfile",
            DOCKERFILE,
            ("ENV.KEY", "`ARG TOKEN`, which has no default"),
            ("ENV.PATH", "`PATH`, which this stage does not set"),
            ("CMD", "has no `CMD`"),
        ),
        *cases("Dockerfile", "ARG BASE\nFROM $BASE", ("FROM", "`ARG BASE`, which has no default")),
        *cases("Dockerfile", "FROM a AS b\nUSER app\nFROM c", ("USER", "has no `USER`")),
        *cases(
            "main.tf",
            TERRAFORM,
            ("resource.aws_db.main.size", "see `variable.size.default`"),
            ("resource.aws_db.main.zone", "only a plan"),
            ("locals.loop", "defined by itself"),
        ),
        *cases("main.tf", "a = 1\nb = {\n", ("a", "does not parse")),
        *cases(
            "pom.xml", POM, ("project.url", "set elsewhere"), ("project.dependencies.dependency.h2", "has no")
        ),
        *cases("a.xml", '<!DOCTYPE a [<!ENTITY b "5">]>\n<a>&b;</a>', ("a", "not expanded")),
        *cases("a.xml", '<!DOCTYPE a SYSTEM "a.dtd">\n<a>1&b;</a>', ("a", "not expanded")),
        *cases("a.xml", "<a>\n<b></a>", ("a", "a.xml:2 does not parse")),
        *cases("k8s.yaml", MANIFESTS, ("kind", "2 of the file's documents"), ("spec.env.B.value", "several")),
        *cases("a.yaml", "n: {{ .Values.n }}\ni: 'a:{{ .Values.v }}'", ("n", "Helm"), ("i", "Helm")),
        *cases("a.yaml", "a: 1\n{{- if .Values.b }}\nb: 2\n{{- end }}", ("b", "Helm")),
        *cases("a.yaml", "a: !If [b, 1, 2]", ("a", "`!If`")),
        *cases("a.yaml", "a:\n\tb: 1", ("a.b", "a.yaml:2 does not parse")),
        *cases("go.mod", GO_MOD + "replace a.org/x => ../x", ('require."a.org/x"', "`replace`")),
        *cases("go.mod", "go 1.26\nrequire (\n", ("go", "go.mod:2 does not parse")),
        *cases("requirements.txt", REQUIREMENTS, ("rich", "has no `rich`")),
        *cases(
            ".env", "A=1\nB=${A:-2}\nC=$D\nE='x", ("B", "another variable"), ("C", "another"), ("E", "line 4")
        ),
        *cases("a.properties", "a=${b}\nc=1\nc=2", ("a", "another value"), ("c", "given twice")),
        *cases("nginx.conf", "http {\n  listen 80;\n}", ("listen", "nginx.conf:2 does not parse")),
        *cases("Makefile", "CC = gcc", ("CC", "cannot be looked up in `Makefile` files")),
    ],
)
def test_what_is_not_sure_is_declined_with_its_cause(tmp_path, file, text, name, cause):
    with pytest.raises(Unknown) as error:
        definition(tmp_path, file, text, name).value()
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("Dockerfile", DOCKERFILE),
        ("a.tf", TERRAFORM),
        ("pom.xml", POM),
        ("a.yml", MANIFESTS),
        ("go.mod", GO_MOD),
    ],
    ids=lambda value: value[:10],
)
def test_every_name_that_is_listed_can_be_written_in_an_address(tmp_path, file, text):
    names = list(Codebase(tmp_path, lambda _path: text).module(tmp_path / file).names())
    assert 4 < len(names) < 60
    assert [definition(tmp_path, file, text, dotted(name)).name for name in names] == names


def test_only_what_looks_like_a_file_has_names():
    assert all(map(parse_address, ("Dockerfile#USER", "/bin/run#PORT", "Gemfile#rails", "a.md#b@", ".env#A")))
    others = ("RFC 9110#section-4", "owner/repo#12", "a.md#b", "./README#install", "a.txt#b", "Dockerfile#L3")
    assert not any(map(parse_address, others))


def test_included_requirements_are_followed_and_may_loop(tmp_path):
    (tmp_path / "requirements.txt").write_text("-r requirements-dev.txt\nflask\n")
    assert (
        verdict(tmp_path, "requirements-dev.txt", "-r requirements.txt", source="/requirements-dev.txt#flask")
        == "holds"
    )
    assert (
        verdict(tmp_path, "requirements-dev.txt", "-r requirements.txt", source="/requirements-dev.txt#rich")
        == "fails"
    )


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("a.ini", "[db]\nport = 5432\n  password = MARKER", "db.port"),
        ("a.ini", "[db]\nport = %(a)s\n  api key: MARKER", "db.port"),
        ("a.ini", "[db]\nport =\n  password = MARKER", "db.port"),
        ("a.ini", "[db]\nport = http ; password=MARKER", "db.port"),
        ("a.env", 'PORT="5432\nPASSWORD=MARKER"', "PORT"),
        ("a.properties", "port=5432\\\npassword=MARKER", "port"),
        ("Dockerfile", "FROM a\nENV PORT 5432 \\\n  PASSWORD=MARKER", "ENV.PORT"),
        ("a.xml", '<port password="MARKER">1</port>', "port"),
        ("requirements.txt", "tool @ https://me:MARKER@a.org/t.zip", "tool"),
        ("Cargo.toml", 'dependencies.a = { version = "1", git = "MARKER" }', "dependencies.a"),
    ],
)
def test_a_value_never_holds_its_neighbour(tmp_path, file, text, name):
    for ending in ("", "=5432"):
        result, warnings = found(tmp_path, file, text, name + ending, "It is 5432.")
        assert warnings
        assert "MARKER" not in repr((result, warnings))


def test_an_ignored_env_file_is_checked_and_never_shown(site):
    site.write(".gitignore", ".env\n")
    site.write(".env", "PORT=8080\nDB_IMAGE=marker:17.4\n")
    statements = {"PORT": "It is 8080.", "DB_IMAGE": "It is PostgreSQL 16.", "DB_IMAGE=pg:1": "It is so."}
    site.page("a", *(claim(text, source=f"/.env#{name}") for name, text in statements.items()))
    result = site.build()
    assert result.rules == ["value-changed"] * 2
    assert not any(secret in result.text("a") + result.log for secret in ("marker", "17.4"))


@pytest.mark.parametrize(
    ("file", "text", "name", "statement"),
    [
        ("a.yaml", "python: 3.10", "python", "It runs on Python 3.10."),
        ("a.yaml", "base: 3.10", 'base="3.10"', "It runs on Python 3.10."),
        ("a.yaml", "wait_s: 2.50", "wait_s", "It waits 2.5 seconds."),
        ("a.yaml", "port: ${PORT:-8080}", "port", "It listens on 8080."),
        ("a.yaml", "port: ${PORT:-8080}", "port=${PORT:-8080}", "It can be set."),
        ("a.ini", "port = 8080 ; the port", "port", "It listens on 8080."),
        ("a.ini", "path = a ; b", "path=a ; b", "It has two parts."),
    ],
)
def test_a_value_may_be_given_as_it_is_read_or_as_it_is_written(tmp_path, file, text, name, statement):
    assert verdict(tmp_path, file, text, statement, source=f"/{file}#{name}") == "holds"


@pytest.mark.parametrize(
    ("file", "name", "text", "same", "other"),
    [
        ("a.cfg", "a", "a = x ; os_name == 'nt'", "a: x ; os_name == 'nt'", "a = x ; os_name != 'nt'"),
        ("a.ini", "a", "a = 1 ; one", "a = 1 ; uno", "a = 2 ; one"),
        ("a.yaml", "a", "a: [0.50, !Ref b]", "a: [0.5, !Ref b]", "a: [0.50, !Ref c]"),
        ("a.yaml", "a", "a: ${A:-1}", "a: '${A:-1}'", "a: ${B:-1}"),
        ("a.tf", "a", "a { n = f(x) + 1 }", "a {\n  n = f( x )+1 # b\n}", "a { n = f(x) - 1 }"),
        ("a.tf", "a", 'a = "x ${b}"', 'a  = "x ${b}"', 'a = "x${b}"'),
        ("requirements.txt", "a", "a[x]>=1", "b\na[x]>=1 # c", "a[y]>=1"),
        ("Dockerfile", "ENV", "FROM a\nENV A=$B", "FROM b\nENV A=$B", "FROM a\nENV A=$C"),
        (
            "a.md",
            "a",
            "# A\nx y\n## B\nz\n# C",
            "A\n=\nx\ny <!-- b -->\n## B\nz\n\n(c)=\n# D",
            "# A\nx y\n## B\nw\n# C",
        ),
        (
            "a.md",
            "b",
            "# A\n\n(b)=\n## X\nx\n```\n# c\nd\n```",
            "## B\nx\n```\n# c\nd\n```",
            "## B\nx\n```\n# c\ne\n```",
        ),
        (
            "a.rst",
            "a-b",
            "A, b\n====\nx\n\nC\n=\n",
            "A, b\n====\nx\n\n.. d\n\n.. _e:\n\nC\n=\ny",
            "A, b\n====\ny\n",
        ),
    ],
)
def test_a_pin_follows_the_meaning(tmp_path, file, name, text, same, other):
    pins = [definition(tmp_path, file, each + "\n", f"{name}@").pin for each in (text, same, other)]
    assert pins[0] == pins[1] != pins[2]


@pytest.mark.parametrize(
    ("file", "text", "name", "pin"),
    [
        (
            "a.yaml",
            "a: [0.50, 3e-4, 1.5, 0o17, 010, yes, 1_000, 2026-01-02, '3', ~, !!float 1]",
            "a",
            "c7cbeaa5",
        ),
        ("a.yaml", "a: {b: !Ref c, d: !If [e, 1], f: '${G:-1}', h: 1, h: 2}", "a", "0d9c1cab"),
        ("a.yaml", "a: {python: 3.12, b: '{{ .Values.c }}', d: {{ e }}}", "a", "37a0fce1"),
        ("a.yaml", "a: 3\n---\n", "0", "78754b82"),
        (
            "a.cfg",
            "[a]\nb =\n  c ; os_name == 'nt'\nd = 1 ; e\nf = #fff\ng = %(d)s\nh =\n  i = j:k\nl",
            "a",
            "22167eb3",
        ),
    ],
)
def test_a_pin_of_version_1_holds_though_its_value_is_read_anew(tmp_path, file, text, name, pin):
    """Release 0.2 wrote these pins."""
    assert definition(tmp_path, file, text, name).first_pin == pin
