import pytest
from django.core.management import CommandError, call_command

from annotator.models import Project
from mlcore.rules import RuleLabeler


def create(lab, **fields):
    return lab.client(lab.ada).post("/new/", {"name": "own", "builtin": "blank", "readers": 1} | fields)


def test_a_blank_project_starts_at_version_one_with_the_typed_labels(lab):
    create(lab, language="fr", labels="Embolie pulmonaire\r\n\r\nÉpanchement (pleural)")

    version = Project.objects.get(name="own").version
    assert version.number == 1
    assert RuleLabeler(version.scheme).label("Pas d'embolie pulmonaire. Épanchement pleural.").labels == {
        "embolie_pulmonaire": "absent",
        "epanchement_pleural": "present",
    }


@pytest.mark.parametrize(("labels", "cause"), [("???", "no letter or digit"), ("Cyst\ncyst", "there twice")])
def test_labels_that_give_no_key_of_their_own_are_refused(lab, labels, cause):
    assert cause in create(lab, labels=labels).text
    assert not Project.objects.filter(name="own").exists()


def test_the_command_makes_a_blank_project_with_or_without_labels(lab):
    call_command("create_project", "named", "--scheme", "blank", "--label", "Embolism", "--label", "Infarct")
    call_command("create_project", "bare", "--scheme", "blank", "--language", "de")

    named, bare = (Project.objects.get(name=name).scheme for name in ("named", "bare"))
    assert (list(named.by_key), named.language) == (["embolism", "infarct"], "en")
    assert (list(bare.by_key), bare.language) == (["finding"], "de")


def test_the_command_refuses_labels_beside_a_scheme_that_has_its_own(lab):
    with pytest.raises(CommandError, match="Give --scheme blank"):
        call_command("create_project", "own", "--scheme", "chest-xray-en", "--label", "Embolism")
