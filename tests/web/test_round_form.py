from axe_playwright_python.sync_playwright import Axe

from annotator.forms.rounds import RoundForm
from mlcore.scheme import load_scheme
from tests.support.lab import SCHEME, Lab


def test_a_scheme_without_span_types_is_offered_no_tagger():
    form = RoundForm(scheme=SCHEME)

    assert [name for name, _ in form.fields["learner"].choices] == ["linear", "transformer"]
    assert {"adapt", "recipe", "focal_loss", "trials", "vectors"} & set(form.fields) == {"adapt", "recipe"}


def test_an_admin_launches_a_tagger_with_a_file_of_vectors(live_server, sign_in, tmp_path):
    lab = Lab(scheme=load_scheme("radiology-entities-es"))
    lab.add(3)
    page = sign_in(live_server.url, "ada")
    page.goto(lab.url("rounds/"))
    page.get_by_label("Learner").select_option("bilstm-crf")
    page.get_by_text("More settings").click()
    page.get_by_label("Word vectors").fill(str(vectors := tmp_path / "words.vec"))

    page.get_by_role("button", name="Launch round").click()
    page.get_by_text("There is no file").wait_for()
    assert Axe().run(page).violations_count == 0
    vectors.write_text("1 2\nquiste 0.1 0.2\n")
    page.get_by_role("button", name="Launch round").click()
    page.wait_for_url("**/jobs/*/")

    settings = lab.project.jobs.get().params
    assert (settings["learner"], settings["vectors"], settings["trials"]) == ("bilstm-crf", str(vectors), 0)
