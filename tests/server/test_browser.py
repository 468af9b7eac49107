"""The main pages in headless Chromium, at the size of a phone."""

from playwright.sync_api import expect

from bayeslab.server.quotas import UPLOAD_BYTES
from support_course import coin_code
from support_server import sketch_code


def fits(page):
    page.wait_for_load_state()
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def leave_and_come_back(page):
    page.wait_for_load_state()
    page.get_by_role("link", name="Set-up").click()
    page.wait_for_url("**/setup")
    page.go_back()


def test_a_student_reads_downloads_uploads_and_sees_feedback_arrive(server, signed_in, tmp_path):
    page = signed_in(server.student())
    assert fits(page)
    page.get_by_role("link", name="First steps").click()
    page.get_by_role("link", name="A coin of unknown bias").click()
    expect(page.locator("math").first).to_be_visible()
    assert fits(page)
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download the script").click()
    work = tmp_path / saving.value.suggested_filename
    work.write_text(saving.value.path().read_text("utf-8") + coin_code(4), "utf-8")

    page.go_back()
    large = tmp_path / "large.ipynb"
    large.write_bytes(bytes(UPLOAD_BYTES))
    chooser = page.locator("input[type=file]")
    chooser.set_input_files(large)
    assert "over 25 MB" in chooser.evaluate("input => input.validationMessage")
    chooser.set_input_files(work)
    assert fits(page)
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_text("4 / 5").first).to_be_visible()
    assert fits(page)
    page.get_by_role("link", name="See what counts").click()
    expect(page.locator(".big")).to_have_text("4 / 5")
    page.get_by_role("button", name="Sign out").click()
    page.goto(f"{server.address}/assignments")
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in")


def test_a_graded_quiz_by_keyboard_alone(server, signed_in):
    student = server.student()
    page = signed_in(student)
    page.goto(f"{server.address}/assignments/limited/quizzes/quiz_graded")
    answer = int(page.locator("mn").first.text_content()) + 1
    beta_is_first = "Beta" in page.locator(".option").first.text_content()
    assert fits(page)
    keys = ["Tab", "Enter", "Tab", "Tab"]  # skip to the content, and pass the link back
    keys += [*str(answer), "Enter"]  # Enter in a field must not hand in
    keys += ["Tab", "Space" if beta_is_first else "ArrowDown", "Tab", "Space", "Tab", "Enter"]
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".badge.passed")).to_have_count(3)
    assert len(server.course.gradebook.submissions("limited", student.id)) == 1


def test_typed_answers_outlive_a_reload_going_back_and_the_end_of_a_sign_in(server, signed_in):
    student = server.student()
    page, quiz = signed_in(student), f"{server.address}/assignments/limited/quizzes/quiz_graded"
    assert page.context.cookies()[0]["expires"] > 0  # so it outlives the browser too

    def is_kept():
        expect(page.get_by_label("Give a whole number")).to_have_value("417")
        expect(page.get_by_label("Normal")).to_be_checked()

    page.goto(quiz)
    page.get_by_label("Give a whole number").fill("417")
    page.get_by_label("Normal").check()
    page.reload()
    is_kept()
    leave_and_come_back(page)
    is_kept()
    page.context.clear_cookies()
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing was handed in")
    page.get_by_role("link", name="Sign in and go back").click()
    page.get_by_label("Private link").fill(student.link)
    page.get_by_role("button", name="Sign in").click()
    is_kept()
    expect(page.get_by_text("They have not been handed in")).to_be_visible()
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Receipt")
    assert page.evaluate("localStorage.length") == 0


def test_going_back_to_a_form_that_was_refused_shows_the_form(server, signed_in):
    page = signed_in(server.student())
    page.goto(f"{server.address}/assignments/limited/quizzes/quiz_graded")
    page.get_by_label("Give a whole number").fill("(4")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("alert").first).to_contain_text("Nothing was handed in")
    leave_and_come_back(page)
    expect(page.get_by_label("Give a whole number")).to_have_value("(4")


def test_signing_out_leaves_no_draft_on_a_shared_computer(server, signed_in):
    page = signed_in(server.student())
    page.goto(f"{server.address}/assignments/limited/quizzes/quiz_graded")
    page.get_by_label("Normal").check()
    assert page.evaluate("localStorage.length") == 1
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in")
    assert page.evaluate("localStorage.length") == 0


def test_a_practice_quiz(server, signed_in):
    page = signed_in(server.student())
    page.get_by_role("link", name="Practice").click()
    page.get_by_role("link", name="The coin questions").click()
    number = page.locator("mn").first.text_content()
    page.get_by_label("Normal").check()
    page.reload()
    page.get_by_role("button", name="Check my answers").click()
    expect(page.get_by_text("It has the wrong support.")).to_be_visible()
    page.get_by_role("button", name="Give up").first.click()
    expect(page.get_by_text(f"The answer is {int(number) + 1}")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Count on by one")).to_be_hidden()
    expect(page.locator("mn").first).to_have_text(number)
    expect(page.get_by_label("Normal")).to_be_checked()
    assert fits(page)


def test_another_link_does_not_silently_change_the_account(server, signed_in):
    student = server.student()
    page = signed_in(student)
    page.goto(server.student().link)
    expect(page.get_by_text(f"You are signed in as {student.id.title()}")).to_be_visible()


def test_an_instructor_watches_marks_and_downloads(server, signed_in):
    student, page = server.student(), signed_in(server.instructor())
    name = f"{student.id.title()} Quill"
    page.clock.install()
    page.goto(f"{server.address}/teach/essay")
    row = page.get_by_role("row").filter(has_text=name)
    page.get_by_text("Everyone").locator("+ details summary").click()
    expect(row).to_contain_text("No work")
    student.hand_in("essay", sketch_code("It has two ends."))
    page.clock.fast_forward(30_000)
    expect(row).to_contain_text("Waits for a mark")
    assert fits(page)
    page.clock.resume()

    page.goto(f"{server.address}/teach/essay/student?id={student.id}")
    page.get_by_label("Part").select_option("sketch.sketch_why")
    page.get_by_label("Points").fill("2")
    page.reload()
    page.get_by_role("button", name="Save the mark").click()
    expect(page.get_by_role("img", name="What sketch_plot draws")).to_be_visible()
    expect(page.locator(".big")).to_have_text("3 / 3")
    assert fits(page)
    page.get_by_role("link", name="Grades").click()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Grades (CSV)").click()
    assert f"{student.id}@example.edu,graded,3,3" in saving.value.path().read_text("utf-8")
