//! The simulator against what queueing theory predicts.

use basketry_queue::{Report, Rhythm, Service, Shop, ShopError, Simulation, Visit};

/// A customer a minute, so that the load in erlangs is the service time in minutes.
fn steady(checkouts: u32, service: Service) -> Shop {
    let rhythm = Rhythm::CONSTANT;
    Shop { customers: 1440 * 300, days: 300, rhythm, checkouts, service, mean_items: 4.0 }
}

fn run(shop: &Shop) -> (Vec<Visit>, Report) {
    let mut simulation = Simulation::new(shop, 7).unwrap();
    let visits = std::iter::from_fn(|| simulation.next_departure(|| 4)).collect();
    (visits, simulation.report())
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found / expected - 1.0).abs() < tolerance, "{found} is not near {expected}");
}

/// The chance of having to wait in an M/M/c queue.
fn erlang_c(checkouts: u32, load: f64) -> f64 {
    let term = |k: u32| (1..=k).map(|i| load / f64::from(i)).product::<f64>();
    let all_busy = term(checkouts) / (1.0 - load / f64::from(checkouts));
    all_busy / ((0..checkouts).map(term).sum::<f64>() + all_busy)
}

#[test]
fn an_m_m_c_queue_agrees_with_erlang_and_little() {
    for (checkouts, load) in [(1, 0.5), (3, 2.0), (10, 7.5)] {
        let mean = 60.0 * load;
        let (_, report) = run(&steady(checkouts, Service::Exponential { mean }));
        let waiting = erlang_c(checkouts, load);
        assert_near(report.share_waiting, waiting, 0.03);
        assert_near(report.mean_wait, waiting * mean / (f64::from(checkouts) - load), 0.06);
        assert_near(report.utilisation, load / f64::from(checkouts), 0.01);
        let rate = report.served as f64 / report.elapsed;
        assert_near(report.mean_line, rate * report.mean_wait, 1e-6);
    }
}

#[test]
fn a_fixed_service_time_agrees_with_pollaczek_and_khinchine() {
    let (visits, report) = run(&steady(1, Service::PerItem { fixed: 10.0, each: 5.0 }));
    assert_near(report.mean_wait, 15.0, 0.03);
    let longest = visits.iter().map(|visit| visit.start - visit.arrival).fold(0.0, f64::max);
    assert_eq!(report.longest_wait, longest);
    // The longest wait is for the whole line ahead, and a part of the service under way.
    assert_eq!(report.longest_line as f64, (longest / 30.0).ceil());
}

#[test]
fn arrivals_follow_the_rhythm_and_all_leave_in_time_order() {
    let mut rhythm = Rhythm { hours: [0.0; 24], days: [1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 0.0] };
    (rhythm.hours[9], rhythm.hours[17]) = (1.0, 3.0);
    let service = Service::Exponential { mean: 20.0 };
    let (visits, _) = run(&Shop { customers: 70_000, days: 70, rhythm, ..steady(20, service) });
    assert_eq!(visits.len(), 70_000);
    assert!(visits.is_sorted_by_key(|visit| visit.end));
    let hours = visits.iter().map(|visit| (visit.arrival / 3600.0) as usize);
    assert!(hours.clone().all(|hour| matches!(hour % 24, 9 | 17) && hour / 24 % 7 != 6));
    assert_near(hours.clone().filter(|hour| hour % 24 == 17).count() as f64, 52_500.0, 0.01);
    assert_near(hours.filter(|hour| hour / 24 % 7 == 5).count() as f64, 20_000.0, 0.02);
}

#[test]
fn a_shop_that_cannot_work_is_refused() {
    let error = |shop| Simulation::new(&shop, 1).unwrap_err();
    let taking = |mean| steady(2, Service::Exponential { mean });
    assert!(matches!(error(taking(121.0)), ShopError::Overloaded { checkouts: 2, .. }));
    assert_eq!(error(taking(f64::NAN)), ShopError::BadNumber);
    assert_eq!(error(taking(-1.0)), ShopError::BadNumber);
    assert_eq!(error(Shop { days: 0, ..taking(1.0) }), ShopError::NeverOpen);
}
