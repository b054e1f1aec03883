//! The code flow with PKCE, against one provider.

use std::pin::Pin;
use std::time::{Duration, Instant};

use openidconnect::core::{
    CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim,
    CoreJsonWebKeySet, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm,
    CoreProviderMetadata,
};
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IdToken, IssuerUrl,
    Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope,
    TokenResponse, UserInfoClaims,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Mutex;
use ttft_outgoing::{client_builder, root_cause};
use ttft_sample::Invalid;
use url::Url;

use super::person::{OtherClaims, Person};

const ANSWER_WITHIN: Duration = Duration::from_secs(10);
const REDISCOVER_AFTER: Duration = Duration::from_mins(10);

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;
type Token = IdToken<
    OtherClaims,
    CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm,
>;

pub struct Provider {
    pub issuer: IssuerUrl,
    id: ClientId,
    secret: Option<ClientSecret>,
    callback: RedirectUrl,
    http: Http,
    discovered: Mutex<Option<(Instant, CoreProviderMetadata)>>,
}

/// What ties the provider's answer to the browser that asked.
#[derive(Serialize, Deserialize)]
pub struct Secrets {
    pub state: String,
    nonce: String,
    verifier: String,
}

impl Provider {
    pub fn new(
        issuer: IssuerUrl,
        (id, secret): (String, Option<String>),
        callback: Url,
    ) -> Result<Self, Invalid> {
        let http = client_builder(issuer.url()).timeout(ANSWER_WITHIN).build();
        Ok(Self {
            http: Http(http.map_err(|error| Invalid(root_cause(&error)))?),
            id: ClientId::new(id),
            secret: secret.map(ClientSecret::new),
            callback: RedirectUrl::from_url(callback),
            discovered: Mutex::default(),
            issuer,
        })
    }

    /// Not at the start, so that a provider that is away keeps no collector from running.
    pub async fn discover(&self) -> Result<CoreProviderMetadata, String> {
        let known = self.discovered.lock().await.clone();
        if let Some((_, metadata)) = known.filter(|(time, _)| time.elapsed() < REDISCOVER_AFTER) {
            return Ok(metadata);
        }
        let metadata = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await;
        let metadata = metadata
            .map_err(|error| format!("the provider could not be asked: {}", root_cause(&error)))?;
        *self.discovered.lock().await = Some((Instant::now(), metadata.clone()));
        Ok(metadata)
    }

    fn client(&self, metadata: CoreProviderMetadata) -> Client {
        let methods = metadata.token_endpoint_auth_methods_supported();
        let is_basic =
            methods.is_none_or(|all| all.contains(&CoreClientAuthMethod::ClientSecretBasic));
        CoreClient::from_provider_metadata(metadata, self.id.clone(), self.secret.clone())
            .set_redirect_uri(self.callback.clone())
            .set_auth_type(if is_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
    }

    /// Where to send the browser. `afresh` has the provider ask again who it is.
    pub async fn begin(&self, wants_groups: bool, afresh: bool) -> Result<(Url, Secrets), String> {
        let metadata = self.discover().await?;
        // Some give groups only for this scope, and others refuse it.
        let has_groups =
            metadata.scopes_supported().is_some_and(|all| all.iter().any(|it| **it == "groups"));
        let scopes = ["email", "profile"]
            .into_iter()
            .chain((wants_groups && has_groups).then_some("groups"));
        let (client, (challenge, verifier)) =
            (self.client(metadata), PkceCodeChallenge::new_random_sha256());
        let request = client
            .authorize_url(
                CoreAuthenticationFlow::AuthorizationCode,
                CsrfToken::new_random,
                Nonce::new_random,
            )
            .add_scopes(scopes.map(|scope| Scope::new(scope.into())))
            .set_pkce_challenge(challenge);
        let (url, state, nonce) =
            if afresh { request.add_prompt(CoreAuthPrompt::Login) } else { request }.url();
        let (state, nonce) = (state.into_secret(), nonce.secret().clone());
        Ok((url, Secrets { state, nonce, verifier: verifier.into_secret() }))
    }

    pub async fn finish(
        &self,
        code: String,
        secrets: Secrets,
        groups_claim: &str,
    ) -> Result<Person, String> {
        let metadata = self.discover().await?;
        let client = self.client(metadata.clone());
        let exchange = client
            .exchange_code(AuthorizationCode::new(code))
            .map_err(|error| error.to_string())?;
        let tokens = exchange
            .set_pkce_verifier(PkceCodeVerifier::new(secrets.verifier))
            .request_async(&self.http)
            .await;
        let tokens = tokens.map_err(|error| {
            format!("the provider did not take the code: {}", root_cause(&error))
        })?;
        let token = tokens.id_token().ok_or("the provider gave no ID token")?;
        let token: Token = token.to_string().parse().map_err(|_| "the ID token cannot be read")?;

        // Afresh each time, so that a new key is known at once and a withdrawn one is not.
        let keys = CoreJsonWebKeySet::fetch_async(metadata.jwks_uri(), &self.http).await;
        let keys = keys.map_err(|error| {
            format!("the provider's keys could not be read: {}", root_cause(&error))
        })?;
        let algorithms = metadata.id_token_signing_alg_values_supported().clone();
        let client = self.client(metadata.set_jwks(keys));
        let verifier = client
            .id_token_verifier()
            .set_allowed_algs(algorithms)
            .set_other_audience_verifier_fn(|_| true);
        let claims = (token.claims(&verifier, &Nonce::new(secrets.nonce)))
            .map_err(|error| format!("the ID token is not valid: {}", root_cause(&error)))?;
        if claims.authorized_party().map_or(claims.audiences().len() > 1, |party| *party != self.id)
        {
            return Err("the ID token was issued to another client".into());
        }

        let mut person = Person::default();
        person.learn(&json!(claims), groups_claim);
        if (person.groups.is_empty() || person.verified_address().is_none())
            && let Ok(request) =
                client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))
        {
            let info: Result<UserInfoClaims<OtherClaims, CoreGenderClaim>, _> =
                request.request_async(&self.http).await;
            match info {
                Ok(info) => person.learn(&json!(info), groups_claim),
                Err(error) => {
                    tracing::warn!("the provider gave no user info: {}", root_cause(&error))
                }
            }
        }
        Ok(person)
    }
}

/// The library's own client is of another version of reqwest.
struct Http(reqwest::Client);

impl<'a> AsyncHttpClient<'a> for Http {
    type Error = reqwest::Error;
    type Future = Pin<Box<dyn Future<Output = reqwest::Result<HttpResponse>> + Send + 'a>>;

    fn call(&'a self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let answer = self.0.execute(request.try_into()?).await?;
            let (status, headers) = (answer.status(), answer.headers().clone());
            let mut whole = HttpResponse::new(answer.bytes().await?.into());
            (*whole.status_mut(), *whole.headers_mut()) = (status, headers);
            Ok(whole)
        })
    }
}
