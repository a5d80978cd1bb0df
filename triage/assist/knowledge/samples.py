"""The model-written articles of `serve --demo`, which fit some of its sample tickets."""

from triage.assist.knowledge.articles import save_article
from triage.assist.knowledge.models import Article

SAMPLES = {
    "Duplicate charges": (
        "A payment can show twice while one entry is only an authorisation, which your bank "
        "releases by itself. If both have settled, send us the dates and we will look into it."
    ),
    "Where a refund is": (
        "A refund goes back to the card that paid. **Billing**, then **History**, shows the day on "
        "which we sent it, and a reference that your bank can trace."
    ),
    "A payout has not arrived": (
        "Open **Payouts** to see its status. A payout is held while bank details are being "
        "verified, and banks do not move money at weekends or on holidays."
    ),
    "Pair a card reader": (
        "1. Hold the power button until the light flashes blue.\n"
        "2. Forget the reader in your Bluetooth settings.\n"
        "3. In the app, choose **Readers**, then **Pair**."
    ),
    "Locked out of your account": (
        "Choose **Forgot password** on the sign-in page, and we email you a link.\n\n"
        "## Single sign-on\n\n"
        "If nobody can sign in through SSO, the certificate may have expired. An owner can sign in "
        "with a password and upload the new one under **Security**."
    ),
    "Change what invoices show": (
        "Add a VAT number, a PO number or your logo under **Settings**, then **Invoices**. "
        "Download an earlier invoice again to get it with the new details."
    ),
}


def add_sample_articles() -> None:
    for title, body in SAMPLES.items():
        save_article(article=Article(title=f"{title} (sample)", body=body, is_sample=True))


def remove_sample_articles() -> None:
    Article.objects.filter(is_sample=True).delete()
