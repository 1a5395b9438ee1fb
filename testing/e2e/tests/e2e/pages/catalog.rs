//! The help.

use super::*;

checks! { alone: every_example_runs }

async fn every_example_runs(site: &Site) -> Result<()> {
    let google =
        "{url = 'http://find.test/?q={query}', result = 'li', title = 'a', no_results = 'h1'}";
    site.product.configure(&format!("policy.preset = 'full'\nsearch.engines.google = {google}"))?;
    let agent = site.product.agent("learner", "compact").await?;
    let index = agent.call("help", json!({})).await?.text;
    let names = index.lines().skip(1).filter_map(|line| line.split(['(', ':']).next());
    let names: Vec<&str> = names.chain(["do"]).collect();
    ensure!(names.len() == site.agent.tools().await?.len(), "the help should list every command");

    let open = step("open_tab", &url("examples"));
    let (leave, back) = (step("navigate", &url("outline")), json!({"do": "back"}));
    for name in names {
        let help = agent.call("help", json!({"command": name})).await?.text;
        has(&help, &["Result: ", "Errors: ", "Example: "])?;
        let example = help.rsplit("Example: ").next().unwrap_or_default();
        let example = example.replace("https://example.com", "http://example.test");
        let example =
            example.replace("127.0.0.1:8000", &format!("127.0.0.1:{}", site.fixtures.port));
        let example = example.replace(r#""example.com""#, r#""example.test""#);
        // Nobody is there to answer.
        let example = example.replace(r#""ask_person""#, r#""ask_person", "timeoutMs": 1"#);
        let setting = match name {
            "back" => json!([open, leave]),
            "forward" => json!([open, leave, back]),
            "script_run" => json!([step("open_tab", "http://example.test/")]),
            "dialog" => json!([open, click("Ask")]),
            _ => json!([open]),
        };
        agent.call("do", json!({"steps": setting})).await?;
        let reply = agent.try_call("do", serde_json::from_str(&example)?).await?;
        // The ids, stashes, groups, sessions and tools in examples are made up, and so may not exist.
        let of_a_group = ["update_group", "project_park", "project_resume", "project_delete"];
        let is_made_up = ["Id\"", "Ids\"", "stash_"].iter().any(|mark| example.contains(mark))
            || of_a_group.contains(&name)
            || ["session_restore", "page_tool"].contains(&name);
        let is_missing =
            ["NOT_FOUND", "PLAN_EXPIRED"].iter().any(|code| reply.text.starts_with(code));
        let is_unanswered = name == "ask_person" && reply.text.contains("has not answered");
        let is_excused = is_unanswered || (is_made_up && is_missing);
        ensure!(!reply.is_error || is_excused, "{example}: {}", reply.text);
        agent.call("do", json!({"steps": [{"do": "cleanup_tabs", "allowUnsaved": true}]})).await?;
    }
    Ok(())
}
