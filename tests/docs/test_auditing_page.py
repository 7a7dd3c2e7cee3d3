from tests.support.docs import run_page
from tests.support.public_log import finished


def test_the_commands_of_the_auditing_page_work(common_service, node, ada, bea):
    finished(ada, bea, "florence")
    printed = run_page("docs/auditing.md", common_service, node)
    assert "Verified: every check holds." in printed
    assert '{"name":"receipts","ok":true}' in printed


def test_the_commands_of_the_signing_page_work(common_service, node):
    printed = run_page("docs/signing.md", common_service, node)
    assert '{"fair_deal":true,"signed":[{"seat":0,"commands":2,"signed":2}]}' in printed
