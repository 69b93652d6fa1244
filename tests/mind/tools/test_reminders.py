def test_an_hour_that_was_marked_as_the_end_of_the_title_is_the_time(desk):
    said = desk.say("<remind>remind me to {title|feed the carp 7} {time|in the evening}")
    assert "feed the carp, today at 7:00 pm" in said
