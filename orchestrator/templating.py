"""How every HTML page is rendered: users' text is escaped, and a missing value is an error."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from orchestrator.rich_text import STYLE, rich_html


def html_templates(package: str) -> Environment:
    templates = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(rich=rich_html, rich_css=STYLE)
    return templates
