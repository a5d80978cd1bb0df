from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from judgments import Criterion, Noul

MOST_ON = 10


class ReplyCriterion(models.Model):
    name = models.CharField(max_length=40, unique=True, help_text="Agents see this.")
    when_true = models.CharField(
        "a good reply", max_length=200, help_text="A statement, such as “The reply apologises.”"
    )
    when_false = models.CharField(
        "a bad reply",
        max_length=200,
        help_text="The opposite statement. Agents see it when a reply fails.",
    )
    bar = models.PositiveSmallIntegerField(
        default=50,
        validators=[MinValueValidator(1), MaxValueValidator(99)],
        help_text="A reply passes when it is at least this likely to be good, in percent.",
    )
    needs_ticket = models.BooleanField(
        "needs the customer’s message",
        default=False,
        help_text="Only a hosted backend can judge these. The local one leaves them out.",
    )
    is_on = models.BooleanField("on", default=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = "reply check"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(bar__range=(1, 99)), name="reply_bar_is_a_percentage"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        others = ReplyCriterion.objects.filter(is_on=True).exclude(pk=self.pk)
        if self.is_on and others.count() >= MOST_ON:
            raise ValidationError(f"At most {MOST_ON} checks can be on. Switch another off first.")

    @property
    def criterion(self) -> Criterion:
        question = Noul("Judge only the support agent's reply.", self.when_true, self.when_false)
        return Criterion(self.name, question, minimum=self.bar / 100)
