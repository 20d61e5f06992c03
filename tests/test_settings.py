"""What a server says of its own settings."""

from pathlib import Path

from serving import Server, add_user


def missing(server, token=""):
    report = server.get("settings/validate", token=token).json
    assert report["valid"] == (not report["missing"])
    return {item["setting"]: f"{item['message']} {item['hint']}" for item in report["missing"]}


def test_settings_hold_no_secret(state, sqlite, model):
    reader = add_user("reader", "--grant", "*")
    url = model.options()[-1]
    with_secrets = url.replace("//", "//name:s3cr3t@") + "?key=s3cr3t"
    options = ("--model", "openai:first", "--second-model", "openai:second")
    with Server(
        "--db", sqlite.shop, *options, "--base-url", with_secrets, env={"OPENAI_API_KEY": "s3cr3t"}
    ) as server:
        response = server.get("settings")
        assert server.get("settings", token=reader).status == 403
        assert missing(server, reader) == {}
    assert response.json["model"] == {"name": "openai:first", "endpoint": url, "has_key": True}
    assert response.json["second_model"]["name"] == "openai:second"
    assert response.json["state"] == ("postgres" if state.url else "sqlite")
    assert "s3cr3t" not in response.text
    assert model.requests == []


def test_only_an_admin_is_told_why(sqlite):
    Path("querent.yaml").write_text(
        f"connections:\n  shop: {{url: {sqlite.shop}}}\n  payroll: {{url: '${{PAYROLL_URL}}'}}\n"
    )
    tokens = {
        name: add_user(f"{name}-user", "--grant", name) for name in ("shop", "payroll", "gone")
    }
    with Server() as server:
        assert server.get("settings").json["model"] is None
        assert "PAYROLL_URL" in missing(server)["database"]
        assert "--model" in missing(server)["model"]
        assert missing(server, tokens["shop"]) == {"model": "no model is ready Ask an admin."}
        assert (
            missing(server, tokens["payroll"])["database"]
            == 'database "payroll" is not set up Ask an admin.'
        )
        assert "no database is open to you" in missing(server, tokens["gone"])["database"]
        assert server.get("settings/validate", token=None).status == 401
