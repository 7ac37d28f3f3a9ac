//! Downloads a model's files from a Hugging Face hub. A file gets its name only once it is whole.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ring::digest;
use sagwan_models::{OPTIONAL_FILES, REQUIRED_FILES};
use serde::{Deserialize, Serialize};
use ureq::http::Response;
use ureq::{Agent, Body};

use super::{Listener, PAUSE, Settings, http, model_error, named, unavailable};
use crate::{Error, ErrorCode, Event, Result};

const DEFAULT_HUB: &str = "https://huggingface.co";
const CONFIG: &str = REQUIRED_FILES[0];
const TOKENIZER: &str = REQUIRED_FILES[1];
const WEIGHTS: &str = REQUIRED_FILES[2];

/// How long the hub may be silent over the first file, which shows whether it is there at all.
const FIRST_PATIENCE: Duration = Duration::from_secs(10);
/// A mirror may have to fetch a large file itself before it sends the first byte.
const PATIENCE: Duration = Duration::from_secs(120);
const LARGEST_FILE: u64 = 4 << 30;
/// Failed downloads in a row, by any process, after which the hub is left alone for a while.
const FAILURES_BEFORE_PAUSE: u32 = 2;

/// The exact files of a model that Sagwan is tested with.
#[derive(Clone, Deserialize)]
pub(super) struct Pin {
    pub(super) commit: String,
    pub(super) sha256: HashMap<String, String>,
}

/// A model on the hub, and its folder here.
pub(super) struct Download {
    repository: String,
    pub(super) pin: Option<Pin>,
    pub(super) folder: PathBuf,
    hub: String,
    offline: bool,
    listener: Listener,
}

/// What short-lived processes remember of each other's attempts.
#[derive(Serialize, Deserialize)]
struct Failures {
    hub: String,
    count: u32,
    why: String,
}

impl Download {
    pub(super) fn new(repository: &str, settings: &Settings, listener: &Listener) -> Result<Self> {
        let dir = settings.dir.as_ref().ok_or_else(|| Error::invalid("no folder for models is set"))?;
        let mut pins: HashMap<String, Pin> =
            serde_json::from_str(include_str!("pinned.json")).expect("the pins are valid, as the tests show");
        Ok(Self {
            repository: repository.to_owned(),
            pin: pins.remove(repository),
            folder: dir.join(repository.replace('/', "--")),
            hub: named(&settings.hub).unwrap_or(DEFAULT_HUB).trim_end_matches('/').to_owned(),
            offline: settings.offline,
            listener: listener.clone(),
        })
    }

    pub(super) fn revision(&self) -> &str {
        self.pin.as_ref().map_or("main", |pin| &pin.commit)
    }

    /// Fails at once, before anyone waits for the folder's lock, if the files are not here and may not be fetched.
    pub(super) fn check_possible(&self) -> Result<()> {
        if REQUIRED_FILES.iter().all(|name| self.folder.join(name).is_file()) {
            Ok(())
        } else {
            self.check_allowed()
        }
    }

    /// Fetches what is missing or damaged. The caller holds the folder's lock.
    pub(super) fn complete(&self) -> Result<()> {
        let missing: Vec<&str> =
            REQUIRED_FILES.into_iter().filter(|name| !self.is_sound(name, &self.folder.join(name))).collect();
        if missing.is_empty() {
            return Ok(());
        }
        self.check_allowed()?;
        let fetched = self.fetch_all(&missing);
        // The record only spares later attempts, so nothing depends on writing it.
        let _ = match &fetched {
            Ok(()) => fs::remove_file(self.failures_file()),
            Err(error) => {
                let count = self.failures().map_or(0, |failures| failures.count).saturating_add(1);
                let failures = Failures { hub: http::shown(&self.hub), count, why: error.to_string() };
                fs::write(self.failures_file(), serde_json::to_vec(&failures).unwrap_or_default())
            }
        };
        fetched
    }

    fn check_allowed(&self) -> Result<()> {
        if self.offline {
            let message = format!("it is not in {}, and downloads are off", self.folder.display());
            return Err(Error::coded(ErrorCode::ModelNotDownloaded, message));
        }
        if !http::is_url(&self.hub) {
            return Err(Error::invalid(format!(
                "the hub {} is not an http or https URL",
                http::shown(&self.hub)
            )));
        }
        let file = self.failures_file();
        let age = fs::metadata(&file)
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        match self.failures().zip(age) {
            Some((Failures { count, why, .. }, age)) if count >= FAILURES_BEFORE_PAUSE && age < PAUSE => {
                let (wait, file) = ((PAUSE - age).as_secs() + 1, file.display());
                Err(unavailable(format!("{why} (the next try is in {wait} s, or once {file} is deleted)")))
            }
            _ => Ok(()),
        }
    }

    fn failures_file(&self) -> PathBuf {
        self.folder.join("failures.json")
    }

    fn failures(&self) -> Option<Failures> {
        let failures: Failures = serde_json::from_slice(&fs::read(self.failures_file()).ok()?).ok()?;
        (failures.hub == http::shown(&self.hub)).then_some(failures)
    }

    /// The optional files come before the last required one, so that the required ones show a folder complete.
    fn fetch_all(&self, missing: &[&str]) -> Result<()> {
        let agent = http::agent(&self.hub);
        let require = |name| match self.fetch(&agent, name)? {
            true => Ok(()),
            false => Err(unavailable(format!("{} has no public {name} for it", http::shown(&self.hub)))),
        };
        require(CONFIG)?;
        sagwan_models::check_architecture(&self.folder).map_err(model_error)?;
        if self.pin.is_none() {
            for name in OPTIONAL_FILES {
                self.fetch(&agent, name)?;
            }
        }
        [WEIGHTS, TOKENIZER].into_iter().filter(|name| missing.contains(name)).try_for_each(require)
    }

    /// Whether the hub has the file.
    fn fetch(&self, agent: &Agent, name: &str) -> Result<bool> {
        let (path, part) = (self.folder.join(name), self.folder.join(format!("{name}.part")));
        let unwritable = |cause| Error::io("write", &part, cause);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder)).map_err(unwritable)?;
        // Only a checksum can show that two attempts' halves belong together.
        let kept =
            fs::metadata(&part).ok().filter(|_| self.pin.is_some()).map_or(0, |metadata| metadata.len());
        let Some(mut response) = self.request(agent, name, kept)? else { return Ok(false) };

        let kept = if response.status() == 206 { kept } else { 0 };
        let mut file = OpenOptions::new()
            .create(true)
            .append(kept > 0)
            .write(true)
            .truncate(kept == 0)
            .open(&part)
            .map_err(unwritable)?;
        let total = response.body().content_length().map(|length| length.saturating_add(kept));
        if name == WEIGHTS {
            self.announce(total);
        }
        let mut body = response.body_mut().with_config().limit(LARGEST_FILE).reader();
        let (mut buffer, mut done) = (vec![0; 1 << 18], kept);
        loop {
            let count = body.read(&mut buffer).map_err(|cause| self.broken(name, &cause).caused_by(cause))?;
            if count == 0 {
                break;
            }
            file.write_all(&buffer[..count]).map_err(unwritable)?;
            done += count as u64;
            if let (WEIGHTS, Some(total)) = (name, total) {
                (self.listener)(Event::Progress { task: "downloading", done, total });
            }
        }
        file.sync_all().map_err(unwritable)?;
        drop(file);
        if !self.is_sound(name, &part) {
            fs::remove_file(&part).map_err(unwritable)?;
            return Err(self.broken(name, "its checksum is wrong"));
        }
        fs::rename(&part, &path).map_err(unwritable)?;
        Ok(true)
    }

    /// The file from the byte `from`, or from its start if the hub prefers. `None` if the hub does not have it.
    fn request(&self, agent: &Agent, name: &str, from: u64) -> Result<Option<Response<Body>>> {
        let patience = if name == CONFIG { FIRST_PATIENCE } else { PATIENCE };
        // A mirror may keep only the main branch. The checksums tell whether that will do.
        for revision in self.pin.iter().map(|pin| pin.commit.as_str()).chain(["main"]) {
            let url = format!("{}/{}/resolve/{revision}/{name}", self.hub, self.repository);
            let mut request = agent.get(url).config().timeout_per_read(Some(patience)).build();
            if from > 0 {
                request = request.header("range", format!("bytes={from}-"));
            }
            let response = request.call().map_err(|cause| self.broken(name, &cause).caused_by(cause))?;
            match response.status().as_u16() {
                200 => return Ok(Some(response)),
                206 if from > 0 => return Ok(Some(response)),
                416 if from > 0 => return self.request(agent, name, 0),
                401 | 403 | 404 => {}
                _ => return Err(self.broken(name, response.status())),
            }
        }
        Ok(None)
    }

    fn announce(&self, bytes: Option<u64>) {
        let size = bytes.map(|bytes| format!(" ({} MB)", bytes.div_ceil(1_000_000))).unwrap_or_default();
        let (model, hub, folder) = (&self.repository, http::shown(&self.hub), self.folder.display());
        (self.listener)(Event::Notice(&format!(
            "downloading the model {model}{size} from {hub} to {folder}"
        )));
    }

    /// Whether `path` is there and, as far as can be told, is the model's file `name`.
    fn is_sound(&self, name: &str, path: &Path) -> bool {
        match self.pin.as_ref().and_then(|pin| pin.sha256.get(name)) {
            Some(expected) => sha256(path).is_ok_and(|found| found == *expected),
            None => path.is_file(),
        }
    }

    fn broken(&self, name: &str, why: impl std::fmt::Display) -> Error {
        unavailable(format!("cannot download {name} from {}: {why}", http::shown(&self.hub)))
    }
}

pub(super) fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut context, mut buffer) =
        (File::open(path)?, digest::Context::new(&digest::SHA256), vec![0; 1 << 18]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(context.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()),
            count => context.update(&buffer[..count]),
        }
    }
}
