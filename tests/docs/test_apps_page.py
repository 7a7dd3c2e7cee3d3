from tests.support.docs import blocks, run_page

PAGE = "docs/apps.md"


def test_the_commands_on_the_apps_page_print_what_it_shows(common_service, node):
    assert run_page(PAGE, common_service, node) == "".join(blocks(PAGE, "text"))
