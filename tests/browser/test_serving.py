import os
import re
import shutil
import subprocess
import sys

import pytest
import trustme

from facerec.samples.drawn import drawn_photos, sample_files
from tests.browser.driver import ROOT, free_port, responds, wait_until
from tests.browser.support import downloaded, uploads
from tests.helpers import noise, saved, zipped

ONLINE = dict(os.environ)  # as it was before the fixtures closed the network
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {{}}
http {{
  access_log off; client_max_body_size 200m;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
  server {{
    listen 127.0.0.1:{port};
    listen 127.0.0.1:{secure_port} ssl; ssl_certificate site.pem; ssl_certificate_key site.pem;
    location /faces/ {{
      proxy_pass http://127.0.0.1:{upstream};
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection "upgrade";
      {more}
    }}
  }}
}}
"""
NOTE_FILE_TYPES = """
window.fileTypes = [];
const createObjectURL = URL.createObjectURL;
URL.createObjectURL = (blob) => fileTypes.push(blob.type) && createObjectURL(blob);
"""
HOST = "proxy_set_header Host $http_host;"
PROXIES = {
    "as documented": HOST + "proxy_set_header X-Forwarded-For $remote_addr;",
    "looking local": "proxy_set_header Origin http://$proxy_host;",
    "hiding cookies": HOST + 'proxy_set_header Cookie "_streamlit_xsrf=$cookie__streamlit_xsrf";',
}


def visitors_folders(server):
    return list(server.home.glob("visitors/*/data/*"))


@pytest.fixture
def proxy(tmp_path):
    nginx = shutil.which("nginx") or pytest.skip("nginx is not on PATH")
    running = []

    def start(server, more, secure=False):
        port, secure_port = free_port(), free_port()
        certificate = trustme.CA().issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "site.pem")
        (tmp_path / "nginx.conf").write_text(
            NGINX.format(port=port, secure_port=secure_port, upstream=server.port, more=more)
        )
        running.append(
            subprocess.Popen([nginx, "-p", tmp_path, "-e", "error.log", "-c", "nginx.conf"])
        )
        wait_until(lambda: responds(f"http://127.0.0.1:{port}/faces/_stcore/health"))
        return (
            f"https://127.0.0.1:{secure_port}/faces" if secure else f"http://127.0.0.1:{port}/faces"
        )

    yield start
    for process in running:
        process.terminate()
        process.wait()


@pytest.mark.parametrize("kind", PROXIES)
def test_visitors_behind_a_proxy_are_kept_apart(serve, visitor, proxy, kind):
    server = serve(base="/faces", FACEREC_ASSETS="")
    url = proxy(server, PROXIES[kind])
    _, pixels, points_xy = next(drawn_photos(1, 1))
    ada = visitor(url).open().lacks("A path on this computer", once="Files or a zip")
    ada.add(uploads({"Ada_1.png": saved(pixels)})).go("Landmarks").click_points(points_xy, 200)
    ada.lacks("Open my workspaces", once="clicked")
    owner = visitor(server.url).open().add(uploads({"Owner_1.png": noise(0)}))
    owner.sees("saved on this computer")

    bo = visitor(url)
    bo.page.goto(ada.page.url)
    bo.sees("There are no photos yet").go("Photos").add(uploads({"Bo_1.png": noise(2)}))
    for tab, own in ((ada, "Ada"), (bo, "Bo"), (owner, "Owner")):
        tab.open().sees(f"{own} · 1 photo").sees("1 photo of 1 person")

    ada.press("Delete my data").press("Yes, delete").sees("Try the sample")
    assert len(visitors_folders(server)) == 1
    bo.open().sees("Bo · 1 photo")


def test_over_https_cookies_are_secure_and_uploads_and_downloads_work(serve, visitor, proxy):
    server = serve(base="/faces", FACEREC_HOSTED="1", FACEREC_ASSETS="")
    url = proxy(server, PROXIES["as documented"], secure=True)
    ada = visitor(url, ignore_https_errors=True)
    ada.page.add_init_script(NOTE_FILE_TYPES)
    ada.open().add(uploads({"a.zip": zipped(sample_files(2, 3))})).open("evaluate")
    assert b"Alder" in downloaded(ada, "Predictions (CSV)").read_bytes()
    assert ada.page.evaluate("fileTypes.at(-1)") == "text/csv"
    (cookie,) = (own for own in ada.page.context.cookies() if own["name"].startswith("facerec"))
    assert cookie["secure"]
    ada.go("Class").press("Start a class").sees(f"{url}/class?")


def test_a_browser_that_only_looks_local_does_not_become_the_owner(server, visitor):
    outsider = visitor(server.url)
    outsider.page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
    outsider.open().sees("This browser has no key")
    assert not (server.home / "owner-secret").exists()
    visitor(server.url).open().add(uploads({"Owner_1.png": noise(0)})).sees(
        "saved on this computer"
    )


def test_a_lecturers_link_works_where_the_host_hides_cookies(serve, visitor, proxy):
    url = proxy(serve(base="/faces", FACEREC_ASSETS=""), PROXIES["hiding cookies"])
    first = visitor(url).open("class").press("Start a class").press("Your private link")
    private = first.text("?lecturer=").inner_text().removeprefix(f"{url}/")
    second = visitor(url).open()  # it now has a cookie, which the server is never shown
    second.open(private).lacks("has ended", once="0 students").open("class").sees("0 students")


def test_a_second_browser_of_the_owner_gets_in_by_the_link(serve, visitor, tmp_path):
    opened, desktop = tmp_path / "opened", tmp_path / "desktop.py"
    desktop.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
    server = serve(BROWSER=f"{sys.executable} {desktop} %s", FACEREC_ASSETS="")
    visitor(server.url).open().add(uploads({"Owner_1.png": noise(0)}))
    second = visitor(server.url).open().lacks("Owner · 1 photo", once="Go on as a guest")
    second.press("Go on as a guest").add(uploads({"Guest_1.png": noise(1)})).press("Open my work")
    link = wait_until(lambda: opened.exists() and opened.read_text())
    assert link.partition("&")[0] in server.log.read_text()
    second.page.goto(link)
    assert "key" not in second.sees("now saved on this computer").settle().page.url
    server.stop()
    server.start()
    second.open().sees("Guest · 1 photo").select("Workspace", "My photos").sees("Owner · 1 photo")


def test_a_hosted_demo_starts_trained_limits_visitors_and_forgets_them(serve, visitor):
    limits = {"FACEREC_VISITOR_PHOTOS": "2", "FACEREC_IDLE_MINUTES": "0.2", "FACEREC_ASSETS": ""}
    server = serve(FACEREC_HOSTED="1", FACEREC_GALLERY="sample", **limits)
    ada = visitor(server.url).open("identify").lacks("Open my workspaces", once="Ranked matches")
    ada.go("Photos").press("Edit people").fill("New name", "Aaa").sees("Aaa · 8 photos")
    ada.click(ada.text("Add photos").last).upload(
        uploads({f"a{n}.png": noise(n) for n in range(3)})
    )
    ada.sees("over the limit of 2")
    visitor(server.url).open().sees("Alder · 8 photos")
    assert visitors_folders(server)
    wait_until(lambda: not visitors_folders(server))
    ada.open().sees("expired after 0.2 minutes").sees("Alder · 8 photos")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_the_whole_app_on_loopback(serve, visitor, tmp_path, source):
    def run(*arguments):
        subprocess.run(
            [sys.executable, "-m", *arguments], check=True, capture_output=True, env=ONLINE
        )

    if source == "wheel":
        run("build", "--wheel", "--outdir", tmp_path, ROOT)
        package = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy is not a git checkout")
    site = tmp_path / "site"
    run("pip", "install", "--no-deps", "--no-compile", "--target", site, package)
    server = serve(
        command=[sys.executable, site / "bin" / "facerec", "app"],
        cwd=tmp_path,
        PYTHONPATH=str(site),
        PYTHONDONTWRITEBYTECODE="",
    )
    visitor(server.url).open("identify").press("Load the sample").sees("Mean face")
    assert list(site.glob("facerec/ui/__pycache__")), "the installed copy did not run"
    assert re.search(r"started on 127\.0\.0\.1:", server.log.read_text())


def test_no_page_waits_for_pandas_to_load(serve, visitor):
    server = serve(PYTHONPROFILEIMPORTTIME="1", FACEREC_ASSETS="")
    app = visitor(server.url).open().press("Load the sample").sees("Mean face")
    for title in "Landmarks", "Train", "Evaluate", "Identify", "Photos":
        app.go(title)
    imported = server.log.read_text().split()
    assert "numpy" in imported
    assert "pandas" not in imported
