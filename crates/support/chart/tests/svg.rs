//! What the pictures hold.

use kibitzer_chart::{Panel, Point, Series, svg};

fn texts(picture: &str) -> Vec<&str> {
    picture.lines().filter(|line| !line.starts_with('<')).collect()
}

#[test]
fn titles_ticks_and_labels_stay_text() {
    let points = [Point::new(0.0, 2.0).with_interval(1.0, 3.0), Point::new(1.0, 4.0)];
    let ticks = [(0.0, "few".to_owned()), (1.0, "all".to_owned())];
    let panel = Panel::new("Error", "nodes", [Series::new("<a> & b", points)]).with_x_ticks(ticks);
    let picture = svg(&[vec![panel.clone(), panel.clone()], vec![panel]]).unwrap();
    let count = |text| texts(&picture).iter().filter(|&&it| it == text).count();
    assert_eq!(["Error", "nodes", "few", "all"].map(count), [3; 4]);
    assert_eq!(count("&lt;a&gt; &amp; b"), 2, "a legend for each row");
    assert_eq!(picture.matches("<circle").count(), 6);
    assert_eq!(picture.matches(r#"opacity="0.4""#).count(), 3, "the intervals");
}

#[test]
fn points_without_intervals_stay_where_they_are() {
    let series = ["a", "b"].map(|name| Series::new(name, [(1.0, 2.0)]));
    let panel = Panel::new("", "", series).with_x_ticks([(1.0, "one".to_owned())]);
    let picture = svg(&[[panel]]).unwrap();
    let across = picture.split("<circle cx=").skip(1).map(|rest| rest.split(' ').next());
    assert!(matches!(Vec::from_iter(across)[..], [a, b] if a == b), "{picture}");
}

#[test]
fn axes_reach_what_they_include() {
    let series = Series::new("loss", [(1.0, 70.0), (2.0, 80.0)]);
    let panel = Panel::new("", "", [series]).including_x(500.0).including_y(-20.0);
    let picture = svg(&[[panel]]).unwrap();
    assert!(texts(&picture).contains(&"500") && texts(&picture).contains(&"-20"), "{picture}");
}

#[test]
fn any_points_can_be_drawn() {
    let odd = [(1.0, 5.0), (f64::NAN, 1.0), (2.0, f64::INFINITY)];
    for (points, drawn) in [(&odd[..0], 0), (&odd[..1], 1), (&odd[..], 1)] {
        let panel = Panel::new("", "", [Series::new("", points.iter().copied())]);
        assert_eq!(svg(&[[panel]]).unwrap().matches("<circle").count(), drawn);
    }
    assert!(svg(&[[]]).unwrap().starts_with("<svg"));
}
