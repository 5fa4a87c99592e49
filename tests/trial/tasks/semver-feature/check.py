from support import read, run_rust

program = """
use semver::*;
fn main() {
    let matches = |req: &str, version: &str| VersionReq::parse(req).unwrap().matches(&version.parse().unwrap());
    assert!(matches("!=1.2.3", "1.2.4") && !matches("!=1.2.3", "1.2.3") && !matches("!=1.2.3", "1.2.4-a"));
    assert!(matches("!=1.2", "1.3.0") && !matches("!=1.2", "1.2.9") && !matches("!= 1", "1.5.0"));
    assert!(matches(">=1.0.0, !=1.2.3-a", "1.2.3-b") && !matches(">=1.0.0, !=1.2.3-a", "1.2.3-a"));
    assert_eq!(Comparator::parse("!=2").unwrap().op, Op::NotEqual);
    for bad in ["!1.0", ">1, !2", "!"] {
        assert_eq!(VersionReq::parse(bad).unwrap_err().to_string(), "expected '=' after '!'");
    }
    let mut req = VersionReq::parse("^1, !=1.4").unwrap();
    req.exclude(&"1.2.3-rc.1+b5".parse().unwrap());
    assert_eq!(req.to_string(), "^1, !=1.4, !=1.2.3-rc.1");
}
"""
run_rust("semver", "2018", program, '--cfg=feature="std"')
assert "/// # Op::NotEqual" in read("src/lib.rs")
